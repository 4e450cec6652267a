/** Users' SQL as text: tokens, statements, names and variables. Meaning is left to the engine. */
@NullMarked
package io.icelift.sql;

import org.jspecify.annotations.NullMarked;
