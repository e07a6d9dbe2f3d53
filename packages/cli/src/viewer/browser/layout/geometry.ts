export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** `x` and `y` are its centre. */
export type Frame = Point & Size;

export const NOWHERE: Frame = { x: 0, y: 0, width: 0, height: 0 };

/** Mirrors a frame in the diagonal, so that code for columns serves rows too. */
export function transposed({ x, y, width, height }: Frame): Frame {
  return { x: y, y: x, width: height, height: width };
}

/** The scale at which a picture just fits. */
export function scaleToFit(picture: Size, room: Size): number {
  return Math.min(room.width / picture.width, room.height / picture.height);
}
