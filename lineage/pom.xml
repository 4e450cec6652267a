<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.icelift</groupId>
    <artifactId>icelift</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>icelift-lineage</artifactId>
  <description>OpenLineage and OpenMetadata as receivers of lineage</description>

  <dependencies>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-engine-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.openlineage</groupId>
      <artifactId>openlineage-java</artifactId>
      <version>1.53.0</version>
      <exclusions>
        <!-- The transports need neither. -->
        <exclusion>
          <groupId>io.micrometer</groupId>
          <artifactId>micrometer-core</artifactId>
        </exclusion>
        <exclusion>
          <groupId>commons-logging</groupId>
          <artifactId>commons-logging</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <version>5.6.4</version>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.icelift</groupId>
      <artifactId>icelift-sql</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
