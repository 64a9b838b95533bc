import {
  type Batch,
  type Batcher,
  type DefaultBatchableQuadElement,
  extensions,
  ExtensionType,
  type InstructionSet,
  type Renderer,
  type RenderPipe,
  Texture,
  ViewContainer,
} from "pixi.js";
import { clamp } from "../../client/units";
import { WHITE } from "./colours";
import type { Drawing } from "./drawing";
import { Joint } from "./joint";
import { textureOf } from "./textures";

/** A white square of side 1, which starts at the origin and lies along the x axis. */
export const STRIP = new Texture({ source: Texture.WHITE.source, defaultAnchor: { x: 0, y: 0.5 } });

/**
 * Textures that are laid out anew for each picture, later ones on top. They go straight to Pixi's batcher, since in a
 * crowd most of a picture's time would go on keeping a tree of sprites up to date.
 *
 * They are in world units, so no container above this one may be moved or tinted.
 */
export class Quads extends ViewContainer {
  override readonly renderPipeId = "quads";
  batched = true;

  private readonly pool: Quad[] = [];
  private laid = 0;
  private finished = 0;

  constructor() {
    super({});
  }

  /** Those of the last finished picture. */
  get shown(): Quad[] {
    return this.pool.slice(0, this.finished);
  }

  /** Adds a texture, about its default anchor. The caller must place the joint that this returns. */
  put(texture: Texture, tint = WHITE, alpha = 1): Joint {
    const quad = (this.pool[this.laid++] ??= new Quad());
    quad.show(texture, tint, clamp(alpha, 0, 1));
    return quad.transform;
  }

  /** The same for a drawing, with at least `pixelsPerUnit` of detail. */
  draw(art: Drawing, pixelsPerUnit: number, tint?: number, alpha?: number): Joint {
    return this.put(textureOf(art, pixelsPerUnit), tint, alpha);
  }

  /** Shows what was put since the last call, in place of what was there. */
  finish(): void {
    if (this.laid > 0 || this.finished > 0) this.onViewUpdate();
    this.finished = this.laid;
    this.laid = 0;
  }

  /** Nothing asks for its bounds. */
  protected updateBounds(): void {}
}

class Quad implements DefaultBatchableQuadElement {
  texture = Texture.EMPTY;
  readonly transform = new Joint();
  readonly bounds = { minX: 0, minY: 0, maxX: 0, maxY: 0 };
  tint = WHITE;
  alpha = 1;

  readonly batcherName = "default";
  readonly blendMode = "normal";
  readonly topology = "triangle-list";
  readonly packAsQuad = true;
  readonly attributeSize = 4;
  readonly indexSize = 6;
  readonly roundPixels = 0;
  // The batcher fills these in.
  _textureId = 0;
  _attributeStart = 0;
  _indexStart = 0;
  _batcher!: Batcher;
  _batch!: Batch;

  /** As 0xAABBGGRR. */
  get color(): number {
    const { tint, alpha } = this;
    return ((alpha * 255) << 24) | ((tint & 0xff) << 16) | (tint & 0xff00) | (tint >> 16);
  }

  show(texture: Texture, tint: number, alpha: number): void {
    this.tint = tint;
    this.alpha = alpha;
    this.texture = texture;
    const { bounds } = this;
    const { width, height, defaultAnchor } = texture;
    bounds.minX = -(defaultAnchor?.x ?? 0) * width;
    bounds.minY = -(defaultAnchor?.y ?? 0) * height;
    bounds.maxX = bounds.minX + width;
    bounds.maxY = bounds.minY + height;
  }
}

class QuadsPipe implements RenderPipe<Quads> {
  static readonly extension = { type: ExtensionType.WebGLPipes, name: "quads" };

  constructor(private readonly renderer: Renderer) {}

  addRenderable(quads: Quads, instructions: InstructionSet): void {
    for (const quad of quads.shown) this.renderer.renderPipes.batch.addToBatch(quad, instructions);
  }

  /** Any change has the batches built anew, so none is ever updated in place. */
  validateRenderable(): boolean {
    return true;
  }

  updateRenderable(): void {}
}

extensions.add(QuadsPipe);
