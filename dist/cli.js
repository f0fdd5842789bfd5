#!/usr/bin/env node
import { launch } from './index.js';

await launch('cli');
