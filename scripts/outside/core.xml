<?xml version="1.0" encoding="UTF-8"?>
<!-- A project with nothing but the core. scripts/fit puts its dependency at the mark. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.acme</groupId>
  <artifactId>plain</artifactId>
  <version>1</version>

  <dependencies>
    <!-- MOLT -->
  </dependencies>
</project>
