import type { FloatTensor } from '../core/tensor.js';

interface Transfers<Copy> {
  upload(variable: FloatTensor): Copy | Promise<Copy>;
  download(copy: Copy): Promise<Float32Array>;
}

/** Holds the copies of variables that stay on a device. Programs that were given the same variable share its copy. */
export class DeviceVariables<Copy extends { dispose(): void }> {
  private readonly copies = new Map<FloatTensor, Copy>();
  private readonly changed = new Set<FloatTensor>();

  constructor(private readonly transfers: Transfers<Copy>) {}

  get isEmpty(): boolean {
    return this.copies.size === 0;
  }

  async copyOf(variable: FloatTensor): Promise<Copy> {
    const copy = this.copies.get(variable) ?? (await this.transfers.upload(variable));
    this.copies.set(variable, copy);
    return copy;
  }

  update(variable: FloatTensor, copy: Copy): void {
    this.copies.get(variable)?.dispose();
    this.copies.set(variable, copy);
    this.changed.add(variable);
  }

  readonly fetch = async (variables: Record<string, FloatTensor>): Promise<void> => {
    for (const variable of Object.values(variables).filter((each) => this.changed.has(each))) {
      variable.data.set(await this.transfers.download(await this.copyOf(variable)));
      this.changed.delete(variable);
    }
  };

  readonly forget = (variables: Record<string, FloatTensor>): void => {
    for (const variable of Object.values(variables)) {
      this.copies.get(variable)?.dispose();
      this.copies.delete(variable);
      this.changed.delete(variable);
    }
  };
}
