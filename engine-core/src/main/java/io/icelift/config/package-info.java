/** The task model: config rows as stored, and their parsed, validated forms. */
@NullMarked
package io.icelift.config;

import org.jspecify.annotations.NullMarked;
