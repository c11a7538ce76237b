import { stockFunctions } from '../fengari';
import { fields } from './fields';

const { print: _print, dofile: _dofile, loadfile: _loadfile, ...stock } = stockFunctions('lbaselib');

export const baseFields = fields({ ...stock, _VERSION: 'Lua 5.3' });
