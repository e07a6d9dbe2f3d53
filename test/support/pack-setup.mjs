import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives all the test files of one run a folder outside the checkout, where they share one packed copy. */
export default function setUp() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tfwalk-pack-")));
  process.env.TFWALK_TEST_PACK = folder;
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
}
