---@meta

---Expense claims.
claims = {}

---Find your claims. A manager finds everyone's.
---
---Effect: read (changes nothing)
---
---Example:
---```lua
---return claims.find({ approved = false })
---```
---@param query? ClaimQuery
---@return Claim[]
function claims.find(query) end

---Claim an expense.
---
---Effect: write
---@param claim NewClaim
---@return Claim
function claims.create(claim) end

---Change a claim of yours that has not been approved.
---
---Effect: write
---@param id integer
---@param changes ClaimChanges
---@return Claim
function claims.change(id, changes) end

---Approve a claim. Only a manager may.
---
---Effect: write
---@param id integer
---@return Claim
function claims.approve(id) end

---Delete a claim of yours.
---
---Effect: destructive (needs approval)
---@param id integer
function claims.withdraw(id) end

---Send the managers a message. It cannot be taken back.
---
---Effect: write
---@param text string
function claims.notify(text) end

---@class ClaimQuery
---@field approved? boolean # Only those that are, or are not, approved.

---@class NewClaim
---@field purpose string # What the money was spent on. Example: "Train ticket" (1 to 80 characters)
---@field cents integer # The amount, in cents. (at least 1)

---@class Claim
---@field id integer
---@field owner string # The user who made the claim.
---@field purpose string # What the money was spent on. Example: "Train ticket" (1 to 80 characters)
---@field cents integer # The amount, in cents. (at least 1)
---@field approved boolean # Whether a manager has approved it.

---@class ClaimChanges
---@field purpose? string # What the money was spent on. Example: "Train ticket" (1 to 80 characters)
---@field cents? integer # The amount, in cents. (at least 1)
