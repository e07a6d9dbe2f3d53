import { parentPort, workerData } from "node:worker_threads";
import { Inspector, type Job } from "./inspect";
import { takeShare, type Round } from "./round";
import { pack } from "./transfer";

// The entry point of a worker thread. `threads.ts` starts it.

const inspector = new Inspector(workerData as Job);

parentPort?.on("message", (round: Round) => {
  const share = takeShare(inspector, round);
  if (share.length > 0) parentPort?.postMessage(pack(share));
});
