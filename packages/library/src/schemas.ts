// The part of the main entry point that deals with providers' schemas.
export {};
