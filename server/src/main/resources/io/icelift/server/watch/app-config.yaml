# The Spark application that runs this directory's tasks. Edits apply from the next scan on.
# Icelift never overwrites this file; delete it to have it made anew.
# A blank value leaves the choice to spark.conf in icelift.yaml, and then to Spark.
app_name: ${app_name}
driver_memory: ${driver_memory}
driver_cores: ${driver_cores}
executor_memory: ${executor_memory}
executor_cores: ${executor_cores}
executor_instances: ${executor_instances}
queue: ${queue}
