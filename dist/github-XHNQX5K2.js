import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);
import{b as a,c as b}from"./chunk-H7AKGKU5.js";import"./chunk-TR3C7HPJ.js";import"./chunk-TMDGN5W4.js";import"./chunk-3RSVQX6T.js";export{a as context,b as getOctokit};
