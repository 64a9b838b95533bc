import { Sprite } from "pixi.js";
import type { Drawing } from "./drawing";
import { textureOf } from "./textures";

/** A sprite of a drawing, in the drawing's units. It is blank until it is first sharpened. */
export class Piece extends Sprite {
  constructor(
    private readonly art: Drawing,
    x = 0,
    y = 0,
  ) {
    super();
    this.position.set(x, y);
    this.anchor.set(-art.box.x / art.box.width, -art.box.y / art.box.height);
  }

  sharpen(pixelsPerUnit: number): void {
    this.texture = textureOf(this.art, pixelsPerUnit);
  }
}

/** Sharpens a set of pieces together, and only when their size has passed a doubling. */
export class PieceSet {
  private readonly pieces: Piece[] = [];
  private level: number | undefined;

  add(art: Drawing, x = 0, y = 0): Piece {
    const piece = new Piece(art, x, y);
    this.pieces.push(piece);
    this.level = undefined;
    return piece;
  }

  sharpen(pixelsPerUnit: number): void {
    const level = Math.ceil(Math.log2(pixelsPerUnit));
    if (level === this.level) return;
    this.level = level;
    for (const piece of this.pieces) piece.sharpen(pixelsPerUnit);
  }
}
