import { Progress } from "./progress";

function startedProgress() {
  jest.useFakeTimers();
  const written: string[] = [];
  const progress = new Progress({ columns: 40, write: (text: string) => written.push(text) });
  const hooks = progress.nodeHooks();
  progress.start(5);
  hooks.beforeNode({ id: "local.a" });
  hooks.beforeNode({ id: `\x1b${"long".repeat(20)}` });
  hooks.afterNode({ id: "local.a" });
  return { progress, written };
}

afterEach(() => jest.useRealTimers());

test("a quick run shows nothing", () => {
  const { progress, written } = startedProgress();
  jest.advanceTimersByTime(900);
  progress.stop();
  expect(written).toEqual([]);
});

test("a slow run shows one line that fits, then erases it", () => {
  const { progress, written } = startedProgress();
  jest.advanceTimersByTime(1000);
  progress.stop();
  expect(written).toEqual(["\r\x1b[KWalking: 1 of 5 steps, 1 s  \\u001blongl", "\r\x1b[K"]);
});

test("a question is left in peace, and its time does not count", async () => {
  const { progress, written } = startedProgress();
  await progress.hideDuring(async () => jest.advanceTimersByTime(5000));
  jest.advanceTimersByTime(500);
  expect(written).toEqual([]);
});
