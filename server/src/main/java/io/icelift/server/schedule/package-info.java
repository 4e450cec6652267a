/** Follows the schedule_cron of main tasks. */
@NullMarked
package io.icelift.server.schedule;

import org.jspecify.annotations.NullMarked;
