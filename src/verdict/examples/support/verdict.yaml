# This file marks the project's root. Commit it, and verdict.lock beside it.
project: support-bot
