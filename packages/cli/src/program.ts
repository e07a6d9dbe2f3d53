import { keepResultsPlain, timeWholeProcess } from "@tfwalk/library/own-process";
import { run } from "./run";
import { tuneForCommand, tuneForLongRun } from "./start/v8-flags";

keepResultsPlain();
timeWholeProcess(tuneForLongRun);
// All output is written by then. This skips taking the heap apart, and ends whatever a module of the user left open.
void run(process.argv.slice(2), process, tuneForCommand).then((status) => process.exit(status));
