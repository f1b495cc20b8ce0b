// The parts of QuickJS's own modules that the launcher uses.

declare module "qjs:os" {
  export const O_RDWR: number;
  export function open(path: string, flags: number): number;
  export function read(fd: number, buffer: ArrayBuffer, offset: number, length: number): number;
  export function write(fd: number, buffer: ArrayBuffer, offset: number, length: number): number;
  export function setTimeout(callback: () => void, delay: number): number;
  export function clearTimeout(timer: number): void;
}

declare module "qjs:std" {
  export const err: { puts(text: string): void };
  export function getenv(name: string): string | undefined;
  export function loadFile(path: string, options: { binary: boolean }): string | Uint8Array | null;
  export function evalScript(source: string, options: { compile_only: boolean }): unknown;
  export function loadScript(path: string): unknown;
}
