import type { Command } from "../command";
import { completionScript } from "../render/completion";

export const run: Command = async ({ operands: [shell], stdout }) => {
  await stdout.print(completionScript(shell));
  return 0;
};
