/** Made at build time by `bundle.mjs`. */
declare module "virtual:viewer" {
  export const script: string;
  export const style: string;
}
