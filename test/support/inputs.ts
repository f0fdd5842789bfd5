import { readInputs } from '../../src/config/inputs.js';
import { Redactor } from '../../src/util/redactor.js';

const REQUIRED = { 'api-keys': 'first-key-0001', model: 'm', 'base-url': 'https://one.test/v1' };

/** Reads inputs on top of valid values for the required ones. */
export const readTestInputs = (raw, redactor = new Redactor()) => readInputs({ ...REQUIRED, ...raw }, redactor);
