<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.pqtls</groupId>
    <artifactId>pq-tls</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>pq-boringssl</artifactId>
  <name>pq-boringssl</name>
  <description>BoringSSL's native libraries for pq-netty: every platform's, or with a classifier one platform's.</description>

  <properties>
    <!-- It has no API to compare. -->
    <japicmp.skip>true</japicmp.skip>
  </properties>

  <!-- Optional, because they are copied into this jar and must not reach a user's class path. It brings each platform's jar. -->
  <dependencies>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-tcnative-boringssl-static</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>netty-tcnative-boringssl-static</includeArtifactIds>
              <includes>META-INF/native/*,META-INF/maven/**/pom.properties,META-INF/*.txt,META-INF/license/*</includes>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
              <fileMappers>
                <!-- A library finds its Java classes by the prefix of its own file name. BoringSslLibrary explains the suffix. -->
                <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.RegExpFileMapper">
                  <pattern>netty_tcnative</pattern>
                  <replacement>shaded_pqtls_netty_tcnative_once</replacement>
                </fileMapper>
                <!-- A merged jar keeps only one file of each name. -->
                <fileMapper implementation="org.codehaus.plexus.components.io.filemappers.RegExpFileMapper">
                  <pattern>^META-INF/(license/)?(?=.*txt$)</pattern>
                  <replacement>META-INF/licenses/pq-boringssl/</replacement>
                </fileMapper>
              </fileMappers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>pq.boringssl</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
        <executions>
          <execution>
            <id>linux-x86_64</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>linux-x86_64</classifier>
              <excludes>
                <exclude>%regex[META-INF/native/(?!.*linux_x86_64).+]</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>linux-aarch_64</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>linux-aarch_64</classifier>
              <excludes>
                <exclude>%regex[META-INF/native/(?!.*linux_aarch_64).+]</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>osx-x86_64</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>osx-x86_64</classifier>
              <excludes>
                <exclude>%regex[META-INF/native/(?!.*osx_x86_64).+]</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>osx-aarch_64</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>osx-aarch_64</classifier>
              <excludes>
                <exclude>%regex[META-INF/native/(?!.*osx_aarch_64).+]</exclude>
              </excludes>
            </configuration>
          </execution>
          <execution>
            <id>windows-x86_64</id>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>windows-x86_64</classifier>
              <excludes>
                <exclude>%regex[META-INF/native/(?!.*windows_x86_64).+]</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
