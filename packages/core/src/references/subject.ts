export { subjectOf, type Meaning } from "../addresses/subject";
