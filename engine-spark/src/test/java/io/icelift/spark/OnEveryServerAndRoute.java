package io.icelift.spark;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs a test that takes a server and a {@link Route}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0} {1}")
@CsvSource({"H2,COPY", "MYSQL,COPY", "MYSQL,QUERY", "POSTGRESQL,COPY", "POSTGRESQL,QUERY"})
@interface OnEveryServerAndRoute {}
