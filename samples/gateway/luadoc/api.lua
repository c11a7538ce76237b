---@meta

---Read and write the files of one folder. Paths are relative to it.
files = {}

---Measures of text that Lua patterns cannot take.
text = {}

---Read the complete contents of a file from the file system as text. Handles various text encodings and provides detailed error messages if the file cannot be read. Use this tool when you need to examine the contents of a single file. Use the 'head' parameter to read only the first N lines of a file, or the 'tail' parameter to read only the last N lines of a file. Operates on the file as text regardless of extension. Only works within allowed directories.
---
---Effect: read (changes nothing)
---@param args FilesReadTextFileArgs
---@return FilesReadTextFileResult
function files.read_text_file(args) end

---Read a file and return it as a base64-encoded content block with its MIME type. Image and audio files are returned as image/audio content; any other file type is returned as an embedded resource. Only works within allowed directories.
---
---Effect: read (changes nothing)
---@param args FilesReadMediaFileArgs
---@return FilesReadMediaFileResult
function files.read_media_file(args) end

---Create a new file or completely overwrite an existing file with new content. Use with caution as it will overwrite existing files without warning. Handles text content with proper encoding. Only works within allowed directories.
---
---Effect: destructive (needs approval)
---@param args FilesWriteFileArgs
---@return FilesWriteFileResult
function files.write_file(args) end

---Make line-based edits to a text file. Each edit replaces exact line sequences with new content. Returns a git-style diff showing the changes made. Only works within allowed directories.
---
---Effect: destructive (needs approval)
---@param args FilesEditFileArgs
---@return FilesEditFileResult
function files.edit_file(args) end

---Create a new directory or ensure a directory exists. Can create multiple nested directories in one operation. If the directory already exists, this operation will succeed silently. Perfect for setting up directory structures for projects or ensuring required paths exist. Only works within allowed directories.
---
---Effect: write
---@param args FilesCreateDirectoryArgs
---@return FilesCreateDirectoryResult
function files.create_directory(args) end

---Get a detailed listing of all files and directories in a specified path. Results clearly distinguish between files and directories with [FILE] and [DIR] prefixes. This tool is essential for understanding directory structure and finding specific files within a directory. Only works within allowed directories.
---
---Effect: read (changes nothing)
---@param args FilesListDirectoryArgs
---@return FilesListDirectoryResult
function files.list_directory(args) end

---Get a recursive tree view of files and directories as a JSON structure. Each entry includes 'name', 'type' (file/directory), and 'children' for directories. Files have no children array, while directories always have a children array (which may be empty). The output is formatted with 2-space indentation for readability. Only works within allowed directories.
---
---Effect: read (changes nothing)
---@param args FilesDirectoryTreeArgs
---@return FilesDirectoryTreeResult
function files.directory_tree(args) end

---Move or rename files and directories. Can move files between directories and rename them in a single operation. If the destination exists, the operation will fail. Works across different directories and can be used for simple renaming within the same directory. Both source and destination must be within allowed directories.
---
---Effect: destructive (needs approval)
---@param args FilesMoveFileArgs
---@return FilesMoveFileResult
function files.move_file(args) end

---Recursively search for files and directories matching a pattern. The patterns should be glob-style patterns that match paths relative to the working directory. Use pattern like '*.ext' to match files in current directory, and '**/*.ext' to match files in all subdirectories. Returns full paths to all matching items. Great for finding files when you don't know their exact location. Only searches within allowed directories.
---
---Effect: read (changes nothing)
---@param args FilesSearchFilesArgs
---@return FilesSearchFilesResult
function files.search_files(args) end

---Retrieve detailed metadata about a file or directory. Returns comprehensive information including size, creation time, last modified time, permissions, and type. This tool is perfect for understanding file characteristics without reading the actual content. Only works within allowed directories.
---
---Effect: read (changes nothing)
---@param args FilesGetFileInfoArgs
---@return FilesGetFileInfoResult
function files.get_file_info(args) end

---Count the words and lines of a text.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---return text.measure("Two words").words
---```
---@param content string # The text.
---@return TextSize
function text.measure(content) end

---@class FilesReadTextFileArgs
---@field path string
---@field tail? number # If provided, returns only the last N lines of the file
---@field head? number # If provided, returns only the first N lines of the file

---@class FilesReadTextFileResult
---@field content string

---@class FilesReadMediaFileArgs
---@field path string

---@class FilesReadMediaFileResult
---@field content (FilesReadMediaFileContent|FilesReadMediaFileContent2)[]

---@class FilesWriteFileArgs
---@field path string
---@field content string

---@class FilesWriteFileResult
---@field content string

---@class FilesEditFileArgs
---@field path string
---@field edits FilesEditFileEdits[]
---@field dryRun? boolean # Preview changes using git-style diff format (default false)

---@class FilesEditFileResult
---@field content string

---@class FilesCreateDirectoryArgs
---@field path string

---@class FilesCreateDirectoryResult
---@field content string

---@class FilesListDirectoryArgs
---@field path string

---@class FilesListDirectoryResult
---@field content string

---@class FilesDirectoryTreeArgs
---@field path string
---@field excludePatterns? string[] # (default {})

---@class FilesDirectoryTreeResult
---@field content string

---@class FilesMoveFileArgs
---@field source string
---@field destination string

---@class FilesMoveFileResult
---@field content string

---@class FilesSearchFilesArgs
---@field path string
---@field pattern string
---@field excludePatterns? string[] # (default {})

---@class FilesSearchFilesResult
---@field content string

---@class FilesGetFileInfoArgs
---@field path string

---@class FilesGetFileInfoResult
---@field content string

---@class TextSize
---@field words integer # Runs of letters or digits, in any alphabet.
---@field lines integer # Lines that are not blank.

---@class FilesEditFileEdits
---@field oldText string # Text to search for - must match exactly
---@field newText string # Text to replace with

---@class FilesReadMediaFileContent
---@field type "image"|"audio"
---@field data string
---@field mimeType string

---@class FilesReadMediaFileContent2
---@field type "resource"
---@field resource FilesReadMediaFileResource

---@class FilesReadMediaFileResource
---@field uri string
---@field mimeType? string
---@field blob string
