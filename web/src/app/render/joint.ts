import { Matrix } from "pixi.js";

/** Where something is in the world, how it is turned, and how large. One is reused, so that a picture allocates none. */
export class Joint extends Matrix {
  at(x: number, y: number, angle = 0, scaleX = 1, scaleY = scaleX): this {
    return this.on(WORLD, x, y, angle, scaleX, scaleY);
  }

  /** In the units and bearing of `parent`. */
  on(parent: Joint, x = 0, y = 0, angle = 0, scaleX = 1, scaleY = scaleX): this {
    const { a, b, c, d, tx, ty } = parent;
    const cos = angle === 0 ? 1 : Math.cos(angle);
    const sin = angle === 0 ? 0 : Math.sin(angle);
    this.a = (a * cos + c * sin) * scaleX;
    this.b = (b * cos + d * sin) * scaleX;
    this.c = (c * cos - a * sin) * scaleY;
    this.d = (d * cos - b * sin) * scaleY;
    this.tx = a * x + c * y + tx;
    this.ty = b * x + d * y + ty;
    return this;
  }
}

const WORLD = new Joint();
