<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icelift</groupId>
    <artifactId>icelift</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>icelift-source-jdbc</artifactId>
  <description>JDBC sources: dialects, type mapping, splitting and reading</description>

  <dependencies>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-engine-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.mariadb.jdbc</groupId>
      <artifactId>mariadb-java-client</artifactId>
      <version>3.5.6</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
