/** Work that runs side by side, and may add more while it runs. */
export class TaskGroup {
  readonly #tasks = new Set<Promise<void>>();
  #failure?: { error: unknown };

  get isIdle(): boolean {
    return this.#tasks.size === 0;
  }

  add(work: Promise<unknown>): void {
    const task = work
      .catch((error: unknown) => {
        this.#failure ??= { error };
      })
      .then(() => {
        this.#tasks.delete(task);
        this.#onTaskEnded();
      });
    this.#tasks.add(task);
  }

  /** Resolves when the next task ends. */
  nextEnd(): Promise<void> {
    return new Promise((resolve) => {
      this.#onTaskEnded = resolve;
    });
  }

  /** Rethrows the first error of any task. */
  throwIfFailed(): void {
    if (this.#failure) throw this.#failure.error;
  }

  #onTaskEnded = (): void => {};
}
