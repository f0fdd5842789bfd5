// A module of its own, because the bundler loses a CommonJS package's named exports when it is imported on demand.
export { Redis } from 'ioredis';
