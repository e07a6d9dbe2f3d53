export { stepName, traversalsIn } from "../../decoding/names";
