// The parts of QuickJS's own modules that the launcher uses. A negative number is an error's.

declare module "qjs:os" {
  export const O_RDONLY: number, O_WRONLY: number, O_RDWR: number, O_CREAT: number, O_APPEND: number, O_TRUNC: number;
  export const S_IFMT: number, S_IFDIR: number, S_IFREG: number;
  export function open(path: string, flags: number): number;
  export function close(fd: number): number;
  export function seek(fd: number, offset: number, whence: number): number;
  export function read(fd: number, buffer: ArrayBufferLike, offset: number, length: number): number;
  export function write(fd: number, buffer: ArrayBufferLike, offset: number, length: number): number;
  export function stat(path: string): [{ mode: number; size: number } | null, number];
  export function readdir(path: string): [string[], number];
  export function sleep(milliseconds: number): number;
}

declare module "qjs:std" {
  export const out: { puts(text: string): void; flush(): void };
  export const err: { puts(text: string): void };
  export function exit(code: number): never;
  export function strerror(errno: number): string;
  export function getenv(name: string): string | undefined;
  export function getenviron(): Record<string, string>;
  export function loadFile(path: string, options?: { binary: boolean }): any;
}
