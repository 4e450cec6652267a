Third-party libraries in Icelift

The build writes this list from the libraries' own POMs. None of them is modified, except that the
app jar holds some under other package names, or in part. The sources of each are published beside
its jar, under the coordinates given here, or at its home page.

Where they are, with the licence and notice files that their makers ship:

  lib/icelift-app.jar  Iceberg's are LICENSE and NOTICE, at the top of the jar, and cover what it
                       bundles. The others' are in META-INF, joined where they share a name.
  lib/runtime          Each jar as published.
  lib/web              Each jar as published. That directory has a list of its own.
  lib/drivers          MySQL Connector/J, as published.

MySQL Connector/J is under the GNU General Public License, version 2, with Oracle's Universal FOSS
Exception, version 1.0; the file LICENSE in its jar has both. It is not in the app jar. Remove
lib/drivers/mysql-connector-j.jar if those terms do not suit you.

No other library has the GPL as its only licence. Some are under a weak copyleft licence (EPL, MPL
or CDDL), which binds changes to that library: H2 in the app jar, and Jersey, HK2 and several
Jakarta and javax APIs in lib/runtime and lib/web. Javassist, JTS and Jetty offer a permissive one too.

<#list dependencyMap as entry>
<#assign library = entry.getKey()>
${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
  ${library.url}
</#if>
<#assign named = false>
<#list library.licenses as licence>
<#if licence.name??>
<#assign named = true>
  ${licence.name}<#if licence.url??> <${licence.url?trim}></#if>
</#if>
</#list>
<#if !named>
  Its POM names no licence: see META-INF/LICENSE in its jar.
</#if>

</#list>
