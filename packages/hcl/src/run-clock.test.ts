let clock;
let whenLong;

beforeEach(async () => {
  jest.useFakeTimers().resetModules();
  clock = await import("./run-clock");
  whenLong = jest.fn();
  clock.timeWholeProcess(whenLong);
});
afterEach(() => jest.useRealTimers());

test("a run is long after a second, and says so once", () => {
  jest.advanceTimersByTime(999);
  clock.noteProgress();
  expect(whenLong).not.toHaveBeenCalled();
  jest.advanceTimersByTime(1);
  clock.noteProgress();
  clock.noteProgress();
  expect(whenLong).toHaveBeenCalledTimes(1);
});

test("it is long at once where its files together are large", () => {
  clock.noteProgress(5_000_000);
  expect(whenLong).not.toHaveBeenCalled();
  clock.noteProgress(5_000_000);
  expect(whenLong).toHaveBeenCalledTimes(1);
});
