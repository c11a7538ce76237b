-- Counts the issues of yith-demo by area and state. Gitea sends 30 at a time.
local owner = gitea.user_get_current().login
local issues = all_pages(gitea.issue_list_issues, { owner = owner, repo = "yith-demo", state = "all" })

local areas = {}
for _, issue in ipairs(issues) do
  local area = issue.title:match("^(%w+):")
  areas[area] = areas[area] or { open = 0, closed = 0 }
  areas[area][issue.state] = areas[area][issue.state] + 1
end
return { issues = #issues, areas = areas }
