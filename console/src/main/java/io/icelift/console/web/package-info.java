/**
 * What stands before every page: sessions, roles, CSRF protection, headers, language and assets.
 */
@NullMarked
package io.icelift.console.web;

import org.jspecify.annotations.NullMarked;
