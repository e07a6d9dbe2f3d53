export { labelOf } from "../drawing";
