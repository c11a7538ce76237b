import { LuaServer } from 'yith';
import { Basics } from './basics';

void new LuaServer({ name: 'basics', version: '1.0.0', services: [new Basics()] }).run();
