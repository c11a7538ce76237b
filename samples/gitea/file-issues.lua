-- Creates the repository yith-demo, files 120 issues in it, and closes every fourth.
local repo = gitea.repo_create({ name = "yith-demo", private = true })
local areas = { "docs", "search", "sandbox" }

for number = 1, 120 do
  gitea.issue_create_issue({
    owner = repo.owner.login,
    repo = repo.name,
    title = ("%s: task %d"):format(areas[number % 3 + 1], number),
    closed = number % 4 == 0,
  })
end
return repo.full_name
