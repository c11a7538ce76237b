import { weatherServer } from './weather-server';

void weatherServer().run();
