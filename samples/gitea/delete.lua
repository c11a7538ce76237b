-- A DELETE is destructive, so this needs approval.
gitea.repo_delete({ owner = gitea.user_get_current().login, repo = "yith-demo" })
return "deleted"
