// The part of the main entry point that deals with providers' schemas.
export { validate, type ValidateOptions, type ValidateResult } from "./api/provider-validate";
