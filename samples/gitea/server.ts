// A Gitea server's whole REST API, from the description that it serves itself.
import { LuaServer, OpenApiService } from 'yith';

const { GITEA_URL = 'http://127.0.0.1:3000', GITEA_TOKEN } = process.env;
const site = GITEA_URL.replace(/\/+$/, '');

const gitea = new OpenApiService({
  namespace: 'gitea',
  description: 'Repositories, issues, pull requests and people on a Gitea server.',
  spec: `${site}/swagger.v1.json`,
  baseUrl: `${site}/api/v1`,
  headers: GITEA_TOKEN ? { Authorization: `token ${GITEA_TOKEN}` } : {},
  operations: ({ tags, deprecated }) => !deprecated && !tags.includes('admin'),
  names: { createCurrentUserRepo: 'repo_create' },
  // These are POST requests that change nothing.
  effects: { renderMarkdown: 'read', renderMarkdownRaw: 'read', renderMarkup: 'read' },
});

void new LuaServer({
  name: 'gitea',
  version: '1.0.0',
  description: 'A Gitea server, as the owner of one access token.',
  services: [gitea],
}).run();
