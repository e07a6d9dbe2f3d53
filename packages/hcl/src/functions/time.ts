import { numberType, stringType } from "../values/type";
import { countValue, unknownValue } from "../values/value";
import { formatDate } from "./date-format";
import { defineFunction, parameter, type HclFunction } from "./define";
import { parseDuration } from "./duration";
import { decidedDuringApply } from "./impure";
import { addNanoseconds, epochNanoseconds, formatTimestamp, LOOSE_RFC_3339, parseTimestamp } from "./timestamp";

const formatdate = defineFunction({
  description: "Writes a timestamp in another format.",
  parameters: [parameter("format", stringType), parameter("time", stringType)],
  returns: stringType,
  run: (format, time) => formatDate(format, parseTimestamp(time, 1)),
});

const timeadd = defineFunction({
  description: "Adds a duration to a timestamp.",
  parameters: [parameter("timestamp", stringType), parameter("duration", stringType)],
  returns: stringType,
  mayReturnNull: true,
  run: (time, duration) => formatTimestamp(addNanoseconds(parseTimestamp(time), parseDuration(duration))),
});

const timecmp = defineFunction({
  description: "Gives -1, 0 or 1 as the first timestamp is before, at or after the second.",
  parameters: [parameter("timestamp_a", stringType), parameter("timestamp_b", stringType)],
  returns: numberType,
  run(first, second) {
    const instant = (text: string, argument: number): bigint =>
      epochNanoseconds(parseTimestamp(text, argument, LOOSE_RFC_3339));
    return countValue(Math.sign(Number(instant(first, 0) - instant(second, 1))));
  },
});

const timestamp = defineFunction({
  description: "Gives the time of the apply, which is unknown until then.",
  parameters: [],
  returns: stringType,
  run: () => decidedDuringApply("timestamp"),
});

const plantimestamp = defineFunction({
  description: "Gives the time of the plan, which tfwalk leaves unknown.",
  parameters: [],
  returns: stringType,
  run(context) {
    const subject = "plantimestamp()";
    const reason = "is left unknown, so that every run gives the same result";
    context.reportGap({ kind: "plan-time", subject, detail: `The time of the plan ${reason}.` });
    return unknownValue(stringType, { subject, reason, offline: true });
  },
});

export const timeFunctions: Readonly<Record<string, HclFunction>> = {
  formatdate,
  plantimestamp,
  timeadd,
  timecmp,
  timestamp,
};
