// Another MCP server, mounted beside a decorated service. GATEWAY_FOLDER is the folder that it serves.
import { join, resolve } from 'node:path';
import { LuaServer, McpService } from 'yith';
import { Text } from './text';

const folder = resolve(process.env.GATEWAY_FOLDER || join(__dirname, 'notes'));

const files = new McpService({
  namespace: 'files',
  description: 'Read and write the files of one folder. Paths are relative to it.',
  command: process.execPath,
  args: [require.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'), folder],
  tools: [
    'list_directory',
    'directory_tree',
    'search_files',
    'get_file_info',
    'read_text_file',
    'read_media_file',
    'create_directory',
    'write_file',
    'edit_file',
    'move_file',
  ],
});

void new LuaServer({
  name: 'gateway',
  version: '1.0.0',
  description: 'A folder of notes, and measures of their text.',
  services: [files, new Text()],
}).run();
