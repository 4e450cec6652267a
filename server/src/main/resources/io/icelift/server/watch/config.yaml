# The main task that this directory's sql/sql.yaml becomes. An edit counts as a change, and runs it.
# Icelift never overwrites this file; delete it to have it made anew.
main_code: ${main_code}
# How many entries run at once. With 1, they run in the file's order.
concurrency: ${concurrency}
# Defaults for the options of every entry, such as {timeout: 2h}.
options: {}
