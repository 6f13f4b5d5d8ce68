#include <gmock/gmock.h>

#include "reading.hpp"

namespace tocsin::input {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Names alarms_in(const std::string& log) { return alarms_of(Reading().read({log})); }

TEST(Logs, DecorationsChangeNothing) {
    const Names expected{"S1/Fan, 1 10", "S2/Door 20"};
    for (const char* log : {
             "time,station,alarm\n10,S1,\"Fan, 1\"\n20,S2,Door",
             "sep=;\r\nTIME ; Station;Alarm;\r\n10; S1 ;Fan, 1;\r\n;;;\r\n20;S2;Door;\r\n",
             "alarm|station|time\rFan, 1|S1|10\r\rDoor|S2|20\rTotal||2 rows\r",
             "Report\t\t\nUser\tx\t\n\ntime\tstation\talarm\n10\tS1\tFan, 1\n20\tS2\tDoor\n(2 "
             "rows)\n",
             "\ufeffSaved: 1\ntime;station;alarm\n10;S1;Fan,\u00a01\nTotal: 1\n"
             "\ufeffSaved: 2\n\"Time\";station;alarm\n20;S2;Door\nTotal: 1\n",
         }) {
        EXPECT_EQ(alarms_in(log), expected) << log;
    }
}

TEST(Logs, BadRowsAreErrorsWithTheirLine) {
    const std::string start = "time,station,alarm\n2026-04-11 10:00,S1,\"two\nlines\"\n\n";
    const std::string end = "\n2026-04-11 10:00,S1,A\nnor this\n";
    for (const char* row : {"not a row", "2026-04-11 10:00,S1", "2026-04-11 10:00,S1,Fan, 1",
                            "2026-04-11 10:00,,A", "2026-04-11 10:00,S1,", "2026,S1,A", ",S1,A",
                            "2026-04-11 10:00,S1,caf\xe9", "2026-04-11 10:00,S1,\"A"}) {
        EXPECT_THAT(Reading().refusal(std::string(start).append(row).append(end)),
                    HasSubstr("1.csv:5: "))
            << row;
    }
}

TEST(Columns, NameIsTheAlarmOrTheSite) {
    const Names expected{"S1/Fan 10"};
    EXPECT_EQ(alarms_in("Alarm ID,Name,Alarm Source,Occurred On (NT)\n7,Fan,S1,10\n"), expected);
    EXPECT_EQ(alarms_in("Name,Alarm Text,Distinguished Name,Alarm Time\nS1,Fan,x/y,10\n"),
              expected);
    EXPECT_EQ(alarms_in("Name,FDN,Probable Cause,eventTime\nFan,S1,x,10\n"), expected);
}

TEST(Columns, AlarmIdIsATypeOrAnInstance) {
    EXPECT_EQ(alarms_in("alarm_id,site,time,text\n7,S1,1,x\n7,S2,1,y\n7,S1,1,z\n"),
              (Names{"S1/7 1", "S1/7 1", "S2/7 1"}));
    EXPECT_EQ(alarms_in("alarm_id,site,time,text\n7,S1,1,x\n8,S1,1,x\n7,S1,1,x\n"),
              (Names{"S1/x 1", "S1/x 1"}));
}

TEST(Columns, PreferTheFirstRaisedTimeAndJoinADate) {
    EXPECT_EQ(alarms_in("lasteventtime,firsteventtime,nodelabel,uei\n20,10,S1,A\n"),
              Names{"S1/A 10"});
    EXPECT_EQ(alarms_in("Date,Time,Host,Problem\n1970-01-02,00:00:10,S1,A\n"), Names{"S1/A 86410"});
}

TEST(Columns, ADoubtListsTheCandidates) {
    Reading reading;
    const std::string log = "time,node,host,alarm\n1,S1,h,A\n";
    EXPECT_THAT(reading.refusal(log), HasSubstr("'node', 'host'; choose with --station-column"));
    reading.options.columns[Role::station] = "HOST";
    EXPECT_EQ(alarms_of(reading.read({log})), Names{"h/A 1"});
    EXPECT_THAT(Reading().refusal("time,site,alarm\n10:00:00,S1,A\n"), HasSubstr("has no date"));
    EXPECT_THAT(Reading().refusal("time,site,alarm\n46123.54321,S1,A\n"),
                HasSubstr("--time-format"));
}

TEST(Logs, OneLateDateSettlesTheOrderOfAllFiles) {
    const std::string header = "time,station,alarm,cleared\n";
    const ParsedInput input = Reading().read(
        {header + "01/02/1970,S,A,01/03/1970\n", header + "01/04/1970,S,B,\n01/13/1970,S,C,\n"});
    EXPECT_EQ(alarms_of(input), (Names{"S/A 86400-172800", "S/B 259200", "S/C 1036800"}));
}

TEST(Clears, WithAClearedTimeEveryRowIsAnAlarm) {
    EXPECT_EQ(
        alarms_in("time,site,alarm,severity,previous severity,state,time_off\n"
                  "10,S,A,Cleared,Major,cleared,15\n20,S,A,Minor,,active,-\n30,S,A,,,active,0\n"),
        (Names{"S/A 10-15 major", "S/A 20 minor", "S/A 30"}));
}

TEST(Clears, WordsAmongClearedTimesDoNotHideTheColumn) {
    EXPECT_THAT(Reading().refusal("time,site,alarm,cleared\n1,S,A,2026-04-11 10:00\n"
                                  "2,S,A,later\n3,S,A,later\n"),
                HasSubstr(":3: 'later'"));
    EXPECT_EQ(alarms_in("time,site,alarm,cleared\n1,S,A,yes\n"), Names{"S/A 1"});
}

TEST(Clears, EndTheAlarmOfTheirObjectAndType) {
    const ParsedInput input = Reading().read(
        {"time,site,alarm,port,state\n30,S,A,1,clear\n10,S,A,1,raise\n11,S,A,2,raise\n"
         "12,S,A,1,ack\n13,T,A,1,raise\n40,S,A,1,raise\n5,U,B,1,clear\n"});
    EXPECT_EQ(alarms_of(input), (Names{"S/A 10-30", "S/A 11", "S/A 40", "T/A 13"}));
    EXPECT_EQ(input.rows.clear, 3);
    EXPECT_EQ(input.item_names, Names{"A"});
    EXPECT_EQ(input.station_names, (Names{"S", "T"}));
}

TEST(Clears, EndTheirInstanceWhoseIdMayThenReturn) {
    EXPECT_EQ(
        alarms_in("time,site,alarm,instance id,severity\n10,S,Down,7,minor\n11,S,Down,8,minor\n"
                  "12,S,Down,7,major\n20,S,Up,7,cleared\n30,S,Down,7,minor\n"),
        (Names{"S/Down 10-20 major", "S/Down 11 minor", "S/Down 30 minor"}));
}

TEST(Duplicates, OverlappingExportsGiveEachAlarmOnceInItsLatestState) {
    const std::string header = "time,site,alarm,severity,cleared,log serial number\n";
    const std::string first = header + "10,S,A,minor,,7\n10,S,A,minor,,8\n";
    const std::string second = header + "10,S,A,major,50,7\n60,S,A,minor,,9\n";
    for (const Names& files : {Names{first, second}, Names{second, first}}) {
        const ParsedInput input = Reading().read(files);
        EXPECT_EQ(alarms_of(input), (Names{"S/A 10 minor", "S/A 10-50 major", "S/A 60 minor"}));
        EXPECT_EQ(input.rows.duplicate, 1);
    }
}

TEST(Duplicates, RowNumbersAreNoInstances) {
    const ParsedInput input = Reading().read(
        {"id,time,site,alarm\n1,10,S,A\n2,20,S,A\n", "id,time,site,alarm\n1,30,S,A\n2,40,S,A\n"});
    EXPECT_EQ(input.rows.used, 4);
}

TEST(Severities, NumbersNeedAMap) {
    Reading reading;
    const std::string log = "time,site,alarm,severity\n1,S,A,1\n2,S,A,5\n3,S,B,2 - Minor\n";
    EXPECT_EQ(alarms_of(reading.read({log})), (Names{"S/A 1", "S/A 2", "S/B 3 minor"}));
    reading.options.severity_map = "1=critical, 5=cleared";
    EXPECT_EQ(alarms_of(reading.read({log})), (Names{"S/A 1-2 critical", "S/B 3 minor"}));
    reading.options.severity_map = reading.file("alarm,severity\nB,major\n");
    EXPECT_EQ(alarms_of(reading.read({"time,site,alarm\n1,S,A\n2,S,B\n"})),
              (Names{"S/A 1", "S/B 2 major"}));
}

TEST(Naming, TakesTheStationFromAPathOrAText) {
    Reading reading;
    reading.options.naming = {"MRBTS-[0-9]+", true};
    EXPECT_EQ(
        alarms_of(reading.read({"time,dn,alarm\n1,PLMN-PLMN/MRBTS-12/LNCEL-3,S1 at -71.5 dBm\n"})),
        Names{"MRBTS-12/S1 at # dBm 1"});
    EXPECT_EQ(alarms_of(reading.read({"time,problem\n1,Fan 2 on MRBTS-7 stalled\n"})),
              Names{"MRBTS-7/Fan # on * stalled 1"});
    EXPECT_THAT(reading.refusal("time,dn,alarm\n1,RNC-1,A\n"),
                AllOf(HasSubstr(":2: "), HasSubstr("--station-pattern")));
}

TEST(Filters, AccountForEveryRow) {
    Reading reading;
    Filters& filters = reading.options.filters;
    filters = {"10",
               "50",
               {"Zone=north", "zone=east", "alarm!~^Test"},
               reading.file("start,end,station\n20,30,S\n25,35,S\n40,41,\n")};
    const ParsedInput input = reading.read(
        {"time,site,alarm,zone\n9,S,A,North\n10,S,A,North\n11,S,A,West\n12,S,Test,East\n"
         "34,S,A,East\n34,T,A,East\n35,S,A,East\n40,T,A,East\n50,S,B,East\n"});
    EXPECT_EQ(alarms_of(input), (Names{"S/A 10", "S/A 35", "T/A 34"}));
    EXPECT_EQ(input.rows.filtered, 6);
    EXPECT_EQ(input.item_names, Names{"A"});
    EXPECT_THAT(reading.refusal("time,site,alarm,zone\n2026-04-11 10:00,S,A,North\n"),
                HasSubstr("write it as a date"));
}

}  // namespace
}  // namespace tocsin::input
