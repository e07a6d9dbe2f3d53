import type { Command } from "../command";
import { completionScript } from "../render/completion";

export const run: Command = async ({ operands: [shell], stdout, commands }) => {
  await stdout.print(completionScript(shell, commands));
  return 0;
};
