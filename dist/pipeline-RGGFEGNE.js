import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{L as a}from"./chunk-RHRTYXRL.js";import"./chunk-ZXF2YQF7.js";import"./chunk-TMDGN5W4.js";import"./chunk-3RSVQX6T.js";export{a as runPipeline};
