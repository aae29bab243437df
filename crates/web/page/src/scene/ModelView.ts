/** Shows one model at a time: a clip, or the outside of a selection. */

import { Group, Vector3 } from "three";
import { Batch, type Materials } from "./Batch";
import { Entities, nearestEntities } from "./Entities";
import type { Model } from "./meshes";
import { Signs } from "./Signs";

export class ModelView extends Group {
  readonly #materials: Materials;
  readonly #entities = new Entities();
  readonly #signs = new Signs();
  #shown: { model: Model; batch: Batch } | undefined;

  constructor(materials: Materials) {
    super();
    this.#materials = materials;
    this.add(this.#entities, this.#signs);
  }

  /** Shows a model with its 0,0,0 at `position`. Moving it costs nothing, however large it is. */
  show(model: Model | undefined, eye: Vector3, position = new Vector3(), hasEntities = true): void {
    if (model !== this.#shown?.model) {
      this.#shown?.batch.dispose();
      this.#shown = model && { model, batch: new Batch(model.sections, this.#materials) };
      this.#shown?.batch.traverse((part) => {
        // The sections of a simplified clip are larger than a batch takes them to be.
        part.frustumCulled = false;
      });
      if (this.#shown) {
        this.add(this.#shown.batch);
      }
    }
    this.visible = model !== undefined;
    this.position.copy(position);
    const localEye = eye.clone().sub(position);
    const entities = hasEntities ? (model?.entities ?? []) : [];
    this.#entities.show(nearestEntities(entities, localEye), localEye);
    this.#signs.show(model?.signs ?? [], localEye);
  }
}
