#!/bin/sh
# Checks the JSDoc types of the module and of the pages' scripts. Needs Node.js.
exec npx --yes --package typescript@5.9.3 tsc --project "$(dirname "$0")"
