/** The bridge to Catalyst: its values, its plans, and datasource tables as Spark tables. */
@NullMarked
package io.icelift.spark.sql;

import org.jspecify.annotations.NullMarked;
